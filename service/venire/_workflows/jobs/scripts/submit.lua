-- Turns an upload into a job. Returns the id of the job that stands for it, or nil if it was swept.
local total, entry, key = tonumber(ARGV[2]), ARGV[3], ARGV[4]
if number('total') ~= total then return false end
if key ~= '' then
  local earlier = call('HGET', idempotency, key)
  if earlier then return earlier end
  call('HSET', idempotency, key, id)
  call('HSET', head, 'idempotency_key', key)
end

call('ZREM', listing, get('entry'))
call('HSET', head, 'state', 'queued', 'entry', entry, 'open', call('LLEN', todo),
  'created_at', now, 'progress_at', now, unpack(ARGV, 5))
call('ZADD', listing, 0, entry)
call('ZADD', queue, now, id)
call('ZADD', sweep, now + number('retention'), id)
advance()
return id
