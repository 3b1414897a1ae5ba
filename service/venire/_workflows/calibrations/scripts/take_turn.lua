-- Lets one replica attend to a calibration that is due, until the time given.
local now, turn = tonumber(ARGV[3]), ARGV[4]
local at = call('ZSCORE', due, entry)
if not at or tonumber(at) > now then return 0 end
call('ZADD', due, turn, entry)
return 1
