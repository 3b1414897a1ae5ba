-- Leases rows to a worker. Returns each as {whether taken over, row, input, summary, history}.
local token, terms, lease = ARGV[2], ARGV[3], ARGV[4]
local wanted, bytes = tonumber(ARGV[5]), tonumber(ARGV[6])
local most_takeovers = tonumber(ARGV[7]) -- that a row may have had for this worker to take it over
if not is_active() or get('terms') ~= terms or number('paused_until') > now then return {} end

local is_probe = number('pauses') > 0
if is_probe then wanted = 1 end
local rows = {}

local function has_room() return #rows < wanted and bytes > 0 end

local function take(row)
  local is_takeover = 1 - call('HSET', holders, row, token)
  call('ZADD', leases, now + lease, row)
  local input = call('HGET', inputs, row) or ''
  local summary = call('HGET', summaries, row) or ''
  rows[#rows + 1] = {is_takeover, row, input, summary, call('HGET', history, row) or '0 0 0'}
  bytes = bytes - #input
end

local function take_over()
  for _, row in ipairs(call('ZRANGEBYSCORE', leases, 0, now, 'LIMIT', 0, 256)) do
    local count, rest = string.match(call('HGET', history, row) or '0 0 0', '(%d+)(.*)')
    local takeovers = count + 1
    if takeovers <= most_takeovers then
      call('HSET', history, row, takeovers .. rest)
      take(row)
      -- The worker must weigh a suspect row before it is given another.
      if takeovers > 1 then wanted = #rows end
    end
    if not has_room() then return end
  end
end

local function take_postponed()
  for _, row in ipairs(call('ZRANGEBYSCORE', later, 0, now, 'LIMIT', 0, wanted)) do
    if not has_room() then return end
    take(row)
    call('ZREM', later, row)
  end
end

local function take_fresh()
  while has_room() do
    local row = call('LINDEX', todo, 0)
    if not row then return end
    take(row)
    call('LPOP', todo)
  end
end

take_over()
-- A fresh row is the fairer test of an outage: one that has failed may be the cause.
if is_probe then take_fresh() end
take_postponed()
take_fresh()

if #rows > 0 then
  call('HSET', head, 'state', 'running')
  if is_probe then
    local pauses = call('HINCRBY', head, 'pauses', 1)
    call('HSET', head, 'paused_until', now + math.min(500 * 2 ^ pauses, 15000))
  end
end
return rows
