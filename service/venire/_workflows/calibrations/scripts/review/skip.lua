local id = ARGV[4]
local fate = fate_of(id)
if fate ~= 'waiting' then return decline_overlap(id) and 'done' or fate end
call('ZADD', skipped, written(now), id)
hand_back(id, place_of(id))
return 'done'
