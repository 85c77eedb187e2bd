classdef gpuArray
    %GPUARRAY Stands in for MATLAB's class, which Octave lacks. Only gather gets at its samples.
    properties (Access = private)
        samples
    end
    methods
        function self = gpuArray(samples)
            self.samples = samples;
        end
        function samples = gather(self)
            samples = self.samples;
        end
    end
end
