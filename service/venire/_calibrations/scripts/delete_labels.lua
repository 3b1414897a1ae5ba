-- Deletes one label, or with no id all of them. Returns 0 where there was nothing to delete.
local id = ARGV[3]
if not id then
  if call('UNLINK', labels, claims, counts, order, arrivals, answers, settled) == 0 then return 0 end
elseif call('HDEL', labels, id) == 0 then
  return 0
else
  call('HDEL', claims, id)
  call('HDEL', counts, id)
  call('ZREM', order, id)
  call('ZREM', arrivals, id)
  call('HDEL', answers, id)
end
return revise()
