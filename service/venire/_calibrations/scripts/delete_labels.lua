-- Deletes one label, or with no id all of them. Returns 0 where there was nothing to delete.
-- Once a version is watched, an id keeps its place in arrivals: posted again, it is no new sample.
local id, is_watched = ARGV[3], get('active')
if not id then
  if call('UNLINK', labels, claims, counts, order, answers, settled) == 0 then return 0 end
  if not is_watched then call('UNLINK', arrivals) end
elseif call('HDEL', labels, id) == 0 then
  return 0
else
  call('HDEL', claims, id)
  call('HDEL', counts, id)
  call('ZREM', order, id)
  if not is_watched then call('ZREM', arrivals, id) end
  call('HDEL', answers, id)
end
return revise()
