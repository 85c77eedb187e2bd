function pattern = noise_filter(kind, level, sigma, degrees, frequency, phase)
%NOISE_FILTER All kinds have the same fields, so that they join into one array.
pattern = struct('kind', kind, 'level', level, 'sigma', sigma, 'degrees', degrees, ...
                 'frequency', frequency, 'phase', phase);
end
