-- Stands before every script. A full Redis refuses a script only if its first write could take
-- memory, so those that delete begin by deleting.

local listing = KEYS[1] -- tenant:name, of every calibration
local stamps = KEYS[2] -- tenant:name -> a value that changes whenever serving must
local due = KEYS[3] -- tenant:name, by when the lookout should next attend to it
local head = KEYS[4]
local labels = KEYS[5] -- id -> record
local claims = KEYS[6] -- id -> what the label says, in a form that is equal for duplicates
local order = KEYS[7] -- ids, by the number of their arrival
local versions, notes = KEYS[8], KEYS[9] -- by version
local arrivals = KEYS[10] -- like order, but an id keeps its first place, if replaced or deleted
local watches = KEYS[11] -- by version
-- Under review, an item is in waiting, in line, and in one of the rooms.
local waiting = KEYS[12] -- id -> record
local line = KEYS[13] -- ids, in the order in which to answer them
local rooms = {random = KEYS[14], targeted = KEYS[15]} -- ids, by when they came
local answers, settled = KEYS[16], KEYS[17] -- of the items that left last: what they got, and when
local counts = KEYS[18] -- id -> the most random draws of the item in one upload, where over 1

local call, entry, stamp = redis.call, ARGV[1], ARGV[2]

local function get(field) return call('HGET', head, field) end

local function count_of(id) return tonumber(call('HGET', counts, id) or 1) end

local function announce()
  call('HSET', head, 'stamp', stamp)
  call('HSET', stamps, entry, stamp)
end

-- Counts every change that a fit would have to begin again for.
local function revise() return call('HINCRBY', head, 'revision', 1) end

local function call_lookout()
  if get('active') then call('ZADD', due, 0, entry) end
end

local function leave_review(id)
  local bytes = call('HSTRLEN', waiting, id)
  if bytes == 0 then return end
  call('HDEL', waiting, id)
  call('ZREM', line, id)
  for sampling, room in pairs(rooms) do
    if call('ZREM', room, id) == 1 then
      call('HINCRBY', head, 'review:bytes:' .. sampling, -bytes)
    end
  end
end

local function store_label(id, claim, record)
  call('HSET', labels, id, record)
  call('HSET', claims, id, claim)
  local number = revise()
  call('ZADD', order, number, id)
  call('ZADD', arrivals, 'NX', number, id)
  call('HDEL', answers, id)
  leave_review(id)
  call_lookout()
end
