-- Reopens some of the failed rows after the given one, and resumes a cancelled job, with any new spec.
-- Returns the last row reopened, or nil where there were none.
local after, terms = ARGV[2], ARGV[3]
if not get('state') then return false end
if terms ~= '' then call('HSET', head, 'terms', terms) end

call('HSET', head, 'progress_at', now)
local rows = call('ZRANGEBYSCORE', failed, '(' .. after, '+inf', 'LIMIT', 0, 500)
if #rows > 0 then
  call('ZREM', failed, unpack(rows))
  call('HDEL', results, unpack(rows))
  call('RPUSH', todo, unpack(rows))
  call('HINCRBY', head, 'status:failed', -#rows)
  call('HINCRBY', head, 'open', #rows)
end

local finish = get('finish')
local finish_again = finish == 'failed' or (#rows > 0 and finish ~= 'none' and finish ~= 'wanted')
if finish_again then
  call('LREM', todo, 1, FINISH)
  for _, key in ipairs({later, leases}) do call('ZREM', key, FINISH) end
  for _, key in ipairs({holders, history, results}) do call('HDEL', key, FINISH) end
  call('HSET', head, 'finish', 'wanted')
end

if not is_active() and (#rows > 0 or finish_again or get('state') == 'cancelled') then
  call('HSET', head, 'state', 'queued')
  call('HDEL', head, 'finished_at')
  call('ZADD', queue, now, id)
end
advance()
return rows[#rows] or false
