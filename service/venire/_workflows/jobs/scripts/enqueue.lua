-- Adds one row to a job that takes them as they come. The first makes the job, and a later one
-- reopens it where it has finished.
local entry, input, summary = ARGV[2], ARGV[3], ARGV[4]
local row = number('total')
call('HSET', inputs, row, input)
call('HSET', summaries, row, summary)
call('RPUSH', todo, row)
if row == 0 then
  call('HSET', head, 'entry', entry, 'created_at', now, unpack(ARGV, 5))
  call('ZADD', listing, 0, entry)
end
call('HSET', head, 'total', row + 1, 'open', number('open') + 1, 'progress_at', now)
if not is_active() then
  call('HSET', head, 'state', 'queued')
  call('HDEL', head, 'finished_at')
  call('ZADD', queue, now, id)
  call('ZADD', sweep, now + number('retention'), id)
end
