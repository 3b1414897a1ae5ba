-- Stands before every step of a restore. Nil: the calibration was deleted meanwhile.
if get('birth') ~= ARGV[3] then return false end

