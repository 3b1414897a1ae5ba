-- Makes a job the one that judges the queue, and returns the one that was. Nil: no calibration.
if get('birth') ~= ARGV[4] then return false end
local earlier = get('review:job')
call('HSET', head, 'review:job', ARGV[5])
return earlier or ''
