local id = ARGV[4]
local fate = fate_of(id)
if fate ~= 'waiting' then return decline_overlap(id) and 'done' or fate end
local is_drawn = place_of(id)
settle(id, '')
hand_back(id, is_drawn)
if is_drawn then pass_over() end
return 'done'
