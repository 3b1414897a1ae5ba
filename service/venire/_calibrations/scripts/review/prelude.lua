-- Stands before every review script, after the calibration's own prelude.

local time = call('TIME')
local now = time[1] * 1e6 + time[2] -- microseconds, which order the items
local oldest = now - tonumber(ARGV[3]) * 1000
local MOST_SETTLED, FORGETTING = 500, 0.98

local function written(moment) return string.format('%.0f', moment) end
local function tally(field) return tonumber(get('review:' .. field)) or 0 end
local function pass_over() call('HINCRBYFLOAT', head, 'review:passed_over', 1) end

-- Of the random sample: those lately given up, and those that still wait though they came earlier.
local function passed_over(moment)
  return tostring(tally('passed_over') + call('ZCOUNT', rooms.random, 0, '(' .. written(moment)))
end

local function forget(id)
  call('HDEL', answers, id)
  call('ZREM', settled, id)
end

-- An empty answer marks a discarded item, which must not come back with its next hearing.
local function settle(id, answer)
  leave_review(id)
  call('HSET', answers, id, answer)
  call('ZADD', settled, written(now), id)
  for _, old in ipairs(call('ZRANGE', settled, 0, -MOST_SETTLED - 1)) do forget(old) end
end

local function fate_of(id)
  if call('HEXISTS', waiting, id) == 1 then return 'waiting' end
  if call('HEXISTS', labels, id) == 0 then return 'gone' end
  return call('HSTRLEN', answers, id) > 0 and 'answered' or 'labelled'
end

for sampling, room in pairs(rooms) do
  local expired = call('ZRANGEBYSCORE', room, 0, written(oldest), 'WITHSCORES')
  for i = 1, #expired, 2 do
    leave_review(expired[i])
    -- Nobody chose to leave out an item that nobody reached.
    if sampling == 'random' and tonumber(expired[i + 1]) < tally('reached') then pass_over() end
  end
end
for _, old in ipairs(call('ZRANGEBYSCORE', settled, 0, written(oldest))) do forget(old) end

