-- Stands before every review script, after the calibration's own prelude.

local time = call('TIME')
local now = time[1] * 1e6 + time[2] -- microseconds, which order the items
local oldest = now - tonumber(ARGV[3]) * 1000
local MOST_SETTLED, FORGETTING = 500, 0.98
local MOST_PASSED_OVER = 2.5 -- of the random sample, before what is left would flatter the panel

local function written(moment) return string.format('%.0f', moment) end
local function tally(field) return tonumber(get('review:' .. field)) or 0 end
local function pass_over() call('HINCRBYFLOAT', head, 'review:passed_over', 1) end
local function place_of(id) return tonumber(call('ZSCORE', rooms.random, id)) end

-- Of the random sample: those lately given up, and those that were skipped and still wait.
local function set_aside()
  local count = tally('passed_over')
  for _, id in ipairs(call('ZRANGE', skipped, 0, -1)) do
    if place_of(id) then count = count + 1 end
  end
  return count
end

-- A hand is {ids, dealt_at, set_aside}. Returns the hands by reviewer, and the reviewers by id.
local function read_hands()
  local found, by_reviewer, holders = call('HGETALL', hands), {}, {}
  for i = 1, #found, 2 do
    by_reviewer[found[i]] = cjson.decode(found[i + 1])
    for _, id in ipairs(by_reviewer[found[i]].ids) do holders[id] = found[i] end
  end
  return by_reviewer, holders
end

-- Whether an answer to a waiting item would certify. What other people hold is not passed over, and
-- what they skip does not change what a hand was promised.
local function would_count(id, reviewer, by_reviewer, holders)
  local place = place_of(id)
  if not place then return false end
  if holders[id] == reviewer then
    local passed = math.min(by_reviewer[reviewer].set_aside, set_aside())
    for _, earlier in ipairs(by_reviewer[reviewer].ids) do
      if earlier == id then break end
      if place_of(earlier) then passed = passed + 1 end
    end
    return passed <= MOST_PASSED_OVER
  end
  local passed = tally('passed_over') + call('ZCOUNT', rooms.random, 0, '(' .. written(place))
  for held in pairs(holders) do
    if (place_of(held) or place) < place then passed = passed - 1 end
  end
  return passed <= MOST_PASSED_OVER
end

-- Takes an item that is skipped or discarded out of the hand that holds it.
local function hand_back(id, is_drawn)
  local by_reviewer, holders = read_hands()
  local hand, rest = by_reviewer[holders[id]], {}
  if not hand then return end
  for _, other in ipairs(hand.ids) do
    if other ~= id then rest[#rest + 1] = other end
  end
  hand.ids, hand.set_aside = rest, hand.set_aside + (is_drawn and 1 or 0)
  call('HSET', hands, holders[id], cjson.encode(hand))
end

local function overlap_of(id) return cjson.decode(call('HGET', overlap, id) or '{}') end

-- Drops a labelled item that was dealt for a second opinion, where that is what it is.
local function decline_overlap(id)
  local _, holders = read_hands()
  local entry = overlap_of(id)
  local is_dealt = entry.first and holders[id] and holders[id] ~= entry.first
  return is_dealt and not entry.second and call('HDEL', overlap, id)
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
  local claim = call('HGET', claims, id)
  if not claim or is_models(claim) then return 'gone' end
  return call('HSTRLEN', answers, id) > 0 and 'answered' or 'labelled'
end

-- For an item that is to be queued. One that is drawn at random needs a label even if it was picked
-- for one before: a sample without the items that people picked would flatter the panel.
local function fate_if_queued(id, sampling)
  local fate = fate_of(id)
  local is_picked = fate == 'labelled' and not is_random(call('HGET', claims, id))
  return is_picked and sampling == 'random' and 'gone' or fate
end

for sampling, room in pairs(rooms) do
  local expired = call('ZRANGEBYSCORE', room, written(LAST_LOT), written(oldest), 'WITHSCORES')
  for i = 1, #expired, 2 do
    leave_review(expired[i])
    -- Nobody chose to leave out an item that nobody reached.
    if sampling == 'random' and tonumber(expired[i + 1]) < tally('reached') then pass_over() end
  end
end
for _, old in ipairs(call('ZRANGEBYSCORE', settled, 0, written(oldest))) do forget(old) end

