-- Leases one row to a worker. Returns {whether taken over, row, input, summary, history}, or nil.
local token, terms, lease = ARGV[2], ARGV[3], ARGV[4]
local most_takeovers = tonumber(ARGV[5]) -- that a row may have had for this worker to take it over
if not is_active() or get('terms') ~= terms or number('paused_until') > now then return false end

local function past_of(row) return call('HGET', history, row) or '0 0 0' end

local function abandoned()
  for _, row in ipairs(call('ZRANGEBYSCORE', leases, 0, now, 'LIMIT', 0, 256)) do
    local count, rest = string.match(past_of(row), '(%d+)(.*)')
    if count + 1 <= most_takeovers then
      call('HSET', history, row, (count + 1) .. rest)
      return row
    end
  end
end

local postponed = call('ZRANGEBYSCORE', later, 0, now, 'LIMIT', 0, 1)[1]
local fresh = call('LINDEX', todo, 0)
-- In an outage, one row at a time finds out whether it is over. A fresh row is the fairer test:
-- one that has failed may be the cause.
local is_probe = number('pauses') > 0
local row = abandoned() or (is_probe and fresh) or postponed or fresh
if not row then return false end

local is_takeover = 1 - call('HSET', holders, row, token)
call('ZADD', leases, now + lease, row)
if row == fresh then call('LPOP', todo) else call('ZREM', later, row) end
call('HSET', head, 'state', 'running')
if is_probe then
  local pauses = call('HINCRBY', head, 'pauses', 1)
  call('HSET', head, 'paused_until', now + math.min(500 * 2 ^ pauses, 15000))
end
local input, summary = call('HGET', inputs, row), call('HGET', summaries, row)
return {is_takeover, row, input or '', summary or '', past_of(row)}
