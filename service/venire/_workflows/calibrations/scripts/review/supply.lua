-- Queues items that a caller supplied, and returns the fate that each had before. Nil: the question
-- is no longer this one. A discarded item comes back, since it was asked for by name.
if get('question') ~= ARGV[4] then return false end
local fates = {}
for i = 5, #ARGV, 4 do
  local id, sampling, lot, item = unpack(ARGV, i, i + 3)
  local fate = fate_if_queued(id, sampling)
  fates[#fates + 1] = fate
  if fate == 'gone' then
    call('HSET', waiting, id, item)
    call('ZADD', rooms[sampling], lot, id)
    forget(id)
  end
end
return fates
