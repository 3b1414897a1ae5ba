-- Deletes one label, or with no id all of them. Returns 0 where there was nothing to delete.
-- Once a version is monitored, an id keeps its place in arrivals: posted again, it is no new sample.
local id, is_watched = ARGV[3], get('latest')
if not id then
  if call('UNLINK', labels, claims, counts, order, answers, settled) == 0 then return 0 end
  call('UNLINK', overlap, disputes)
  if get('random') then call('HSET', head, 'random', 0) end
  if not is_watched then call('UNLINK', arrivals) end
elseif call('HDEL', labels, id) == 0 then
  return 0
else
  local claim = call('HGET', claims, id)
  count_random(claim, -1)
  call('HDEL', claims, id)
  call('HDEL', overlap, id)
  if call('HDEL', disputes, id) == 1 and is_random(claim) then
    call('HINCRBY', head, 'deleted_disputes', 1)
  end
  call('HDEL', counts, id)
  call('ZREM', order, id)
  if not is_watched then call('ZREM', arrivals, id) end
  call('HDEL', answers, id)
  leave_review(id) -- where an item with a model's label may be waiting
end
if call('EXISTS', labels) == 0 then call('HDEL', head, 'deleted_disputes') end
call('HSET', head, 'erased_at', revise())
return 1
