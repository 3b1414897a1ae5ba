-- Merges withdrawals into the record of evidence. Nil where the calibration is gone.
local birth, redraws = ARGV[3], ARGV[4]
if get('birth') ~= birth then return false end
if redraws == '1' then call('HSET', head, 'draw', stamp) end
add_evidence(5)
announce()
return 1
