-- Returns how many wait, how many were skipped, how many more may be, the overlap, and a page of
-- {id, record, why its answer would not count}. A named reviewer's page is kept from the others.
local limit, reviewer, only_skipped = tonumber(ARGV[4]), ARGV[5], ARGV[6] == '1'
local KEPT_SECONDS, PAGE = 600, 200

for name, hand in pairs((read_hands())) do
  if name ~= reviewer and hand.dealt_at < time[1] - KEPT_SECONDS then call('HDEL', hands, name) end
end
local by_reviewer, holders = read_hands()
local passed, ids, listed, page = set_aside(), {}, {}, {}

local function add(id, record, reason)
  listed[id], page[#page + 1] = true, {id, record, reason}
end

local function is_free(id)
  return not listed[id] and (holders[id] or reviewer) == reviewer and not call('ZSCORE', skipped, id)
end

local function deal(id)
  local reason = not place_of(id) and 'chosen' or passed > MOST_PASSED_OVER and 'passed_over' or ''
  ids[#ids + 1] = id
  add(id, call('HGET', waiting, id), reason)
end

local function deal_from(room)
  for first = 0, call('ZCARD', room) - 1, PAGE do
    for _, id in ipairs(call('ZRANGE', room, first, first + PAGE - 1)) do
      if #page >= limit then return end
      if is_free(id) then deal(id) end
    end
  end
end

-- One at a time, so that a newcomer does not begin with all of them.
local has_overlap = reviewer == ''
local function deal_overlap(id)
  if has_overlap or #page >= limit or not is_free(id) then return end
  local entry = overlap_of(id)
  if not entry.first or entry.first == reviewer or entry.second then return end
  local label = call('HGET', labels, id)
  if not label then return end
  has_overlap, ids[#ids + 1] = true, id
  add(id, label, 'overlap')
end

local function deal_overlaps()
  for _, id in ipairs(call('HKEYS', overlap)) do deal_overlap(id) end
end

if not only_skipped then
  for _, id in ipairs(by_reviewer[reviewer] and by_reviewer[reviewer].ids or {}) do
    if not place_of(id) then deal_overlap(id) elseif #page < limit and is_free(id) then deal(id) end
  end
  if #page > 0 then deal_overlaps() end -- a first page begins with what can certify
  deal_from(rooms.random)
  deal_overlaps()
  deal_from(rooms.targeted)
  if reviewer ~= '' then
    local hand = {ids = ids, dealt_at = tonumber(time[1]), set_aside = passed}
    call('HSET', hands, reviewer, cjson.encode(hand))
  end
end
for _, id in ipairs(call('ZRANGEBYSCORE', skipped, 0, '+inf', 'LIMIT', 0, limit - #page)) do
  local counts = would_count(id, reviewer, by_reviewer, holders)
  add(id, call('HGET', waiting, id), counts and '' or place_of(id) and 'passed_over' or 'chosen')
  page[#page][4] = 1
end
local skips_left = math.floor(MOST_PASSED_OVER - passed)
return {call('HLEN', waiting), call('ZCARD', skipped), skips_left, call('HVALS', overlap), page}
