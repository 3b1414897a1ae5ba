-- Records an attempt. Only the claim that holds the row may, and only once: so a row has one
-- result, and this is safe to repeat. Returns whether it was recorded.
local row, token, summary = ARGV[2], ARGV[3], ARGV[4]
if not let_go(row, token) then return 0 end

for i, field in ipairs({'calls', 'input_tokens', 'output_tokens', 'cost_usd', 'unpriced'}) do
  call('HINCRBYFLOAT', head, field, ARGV[4 + i])
end

if get('discarded') then
  if in_flight() == 0 then erase() end
  return 1
end
call('HSET', summaries, row, summary)

local function conclude(status, result, is_outage)
  call('HSET', results, row, result)
  call('HDEL', history, row)
  call('HSET', head, 'progress_at', now)
  if row == FINISH then
    call('HSET', head, 'finish', status == 'failed' and 'failed' or 'done')
  else
    call('HINCRBY', head, 'status:' .. status, 1)
    call('HINCRBY', head, 'open', -1)
    if status == 'failed' then call('ZADD', failed, row, row) else call('HDEL', inputs, row) end
  end
  if not is_outage then
    call('HDEL', head, 'streak', 'pauses', 'paused_until')
    if call('EXISTS', later) == 0 then call('HDEL', head, 'waiting') end
  end
  advance()
end

local function postpone(reason, past, is_outage, delay)
  call('ZADD', later, now + delay, row)
  call('HSET', history, row, past)
  if not is_active() then return end
  call('HSET', head, 'waiting', reason)
  -- Pause the whole job, or an outage would run through all of its rows' attempts at full speed.
  if is_outage and call('HINCRBY', head, 'streak', 1) == 5 then
    call('HSET', head, 'pauses', 1, 'paused_until', now + 1000)
  end
end

local step = ARGV[10] == 'conclude' and conclude or postpone
step(ARGV[11], ARGV[12], ARGV[13] == '1', ARGV[14])
return 1
