local id, reviewer = ARGV[4], ARGV[5]
local fate, by_reviewer, holders = fate_of(id), read_hands()
if fate == 'waiting' then
  local counts = would_count(id, reviewer, by_reviewer, holders)
  return {fate, call('HGET', waiting, id), counts and 1 or 0, call('HGET', judged, id) or ''}
end
local entry = overlap_of(id)
local is_second = entry.first and entry.first ~= reviewer and (entry.second or holders[id]) == reviewer
if is_second and fate ~= 'gone' then return {'overlap', call('HGET', labels, id), entry.first} end
if fate == 'answered' then return {fate, call('HGET', answers, id)} end
return {fate}
