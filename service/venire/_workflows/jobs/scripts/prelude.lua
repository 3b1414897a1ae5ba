-- Stands before every script. Times are Redis's own, in milliseconds, so no replica's clock counts.
-- A full Redis refuses a script only if its first write could take memory: mind their order.

local queue = KEYS[1] -- unfinished jobs, by when a worker that can take them last looked
local sweep = KEYS[2] -- all jobs, by when the sweep should next look at them
local listing = KEYS[3] -- tenant:kind:id
local idempotency = KEYS[4] -- key -> id
local head = KEYS[5] -- the job's state and counts
local inputs, results, summaries = KEYS[6], KEYS[7], KEYS[8] -- by row
-- A row with no result is in exactly one of the next three.
local todo = KEYS[9]
local later = KEYS[10] -- by when it may be tried again
local leases = KEYS[11] -- by when it may be taken over
local holders = KEYS[12] -- row -> the token of the claim that holds it
local history = KEYS[13] -- row -> "takeovers retries attempts_used"
local failed = KEYS[14] -- rows that a retry would reopen

local call, id, FINISH = redis.call, ARGV[1], '-1'
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function get(field) return call('HGET', head, field) end
local function number(field) return tonumber(get(field)) or 0 end

local function is_active()
  local state = get('state')
  return state == 'queued' or state == 'running'
end

local function in_flight() return call('ZCOUNT', leases, now, '+inf') end

local function let_go(row, token)
  if call('HGET', holders, row) ~= token then return false end
  call('HDEL', holders, row)
  call('ZREM', leases, row)
  return true
end

local function close(state)
  call('ZREM', queue, id)
  call('HDEL', head, 'waiting', 'streak', 'pauses', 'paused_until')
  call('HSET', head, 'state', state, 'finished_at', now)
  call('ZADD', sweep, now + number('retention'), id)
end

local function advance()
  if not is_active() or number('open') > 0 then return end
  local finish = get('finish')
  if finish == 'wanted' then
    call('HSET', head, 'finish', 'queued')
    call('RPUSH', todo, FINISH)
  elseif finish ~= 'queued' then
    close('done')
  end
end

local function erase()
  local entry, key = get('entry'), get('idempotency_key')
  call('UNLINK', unpack(KEYS, 5))
  call('ZREM', queue, id)
  call('ZREM', sweep, id)
  if entry then call('ZREM', listing, entry) end
  if key then call('HDEL', idempotency, key) end
end
