function [devices, unavailable] = gpuimg_devices()
%GPUIMG_DEVICES Lists what the option Device takes.
%   [DEVICES, UNAVAILABLE] = GPUIMG_DEVICES() are struct arrays. A device has id, name, memory_bytes and more;
%   a backend that cannot be used has backend, why and cure.
[~, json] = invoke('devices');
list = jsondecode(json);
devices = list.devices;
unavailable = list.unavailable;
end
