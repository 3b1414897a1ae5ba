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
local arrivals = KEYS[10] -- random labels, as in order, but each keeps its first place for good
local watches = KEYS[11] -- by version
-- Under review, an item is in waiting and in one of the rooms. Only 0.1.0 wrote KEYS[13].
local waiting = KEYS[12] -- id -> record
-- Ids in the order in which to answer them: supplied ones by lot, then live ones by when they came.
local rooms = {random = KEYS[14], targeted = KEYS[15]}
local answers, settled = KEYS[16], KEYS[17] -- of the items that left last: what they got, and when
local counts = KEYS[18] -- id -> the most random draws of the item in one upload, where over 1
local skipped = KEYS[19] -- waiting ids, by when they were skipped
local hands = KEYS[20] -- reviewer -> the items that are kept for them
local judged = KEYS[21] -- id -> what the panel said of a supplied item that waits
local overlap = KEYS[22] -- id -> who labelled it, and what a second person said
local disputes = KEYS[23] -- id -> what the latest fit's panel said against the label

local LAST_LOT = 2 ^ 40 -- above every lot, and below every time in microseconds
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
  if get('latest') or get('random') then call('ZADD', due, 0, entry) end
end

local function leave_review(id)
  local bytes = call('HSTRLEN', waiting, id)
  if bytes == 0 then return end
  call('HDEL', waiting, id)
  call('HDEL', judged, id)
  call('ZREM', skipped, id)
  for sampling, room in pairs(rooms) do
    local is_live = tonumber(call('ZSCORE', room, id) or 0) > LAST_LOT
    call('ZREM', room, id)
    if is_live then call('HINCRBY', head, 'review:bytes:' .. sampling, -bytes) end
  end
end

local function is_random(claim) return claim and cjson.decode(claim).sampling == 'random' end

-- The head counts the random labels from when a scope first has a `target_error`.
local function count_random(claim, change)
  if get('random') and is_random(claim) then call('HINCRBY', head, 'random', change) end
end

local function is_as_read(id, digest) return redis.sha1hex(call('HGET', labels, id) or '') == digest end

local function is_models(claim) return cjson.decode(claim).source == 'model' end

-- Only a label from a backup comes with its `place` in the order of arrival.
local function store_label(id, claim, record, place)
  call('HSET', labels, id, record)
  count_random(call('HGET', claims, id), -1)
  count_random(claim, 1)
  call('HSET', claims, id, claim)
  local number = revise()
  call('ZADD', order, number, id)
  -- Another label may yet be given, and that is the one to count. People pick the panel's mistakes,
  -- so a label that was picked must not take its item out of the random sample or the drift tests.
  if is_random(claim) then
    local is_first = call('ZADD', arrivals, 'NX', place or number, id) == 1
    if not is_first then call('HSET', head, 'corrected', number) end
  elseif is_models(claim) or call('ZSCORE', rooms.random, id) then
    return
  end
  call('HDEL', answers, id)
  leave_review(id)
  call_lookout()
end

local function store_version(number, digest, version, note, watch)
  call('HSET', versions, number, version)
  call('HSET', notes, number, note)
  call('HSET', watches, number, watch)
  call('HSET', head, 'digest:' .. digest, number, 'draw:' .. number, get('draw') or '')
  call('HSET', head, 'version:' .. number, digest)
  call('HSET', head, 'latest', math.max(number, get('latest') or 0))
end

-- The arguments from `first` on are fields and values. The record of evidence only ever grows.
local function add_evidence(first)
  for i = first, #ARGV, 2 do call('HSETNX', head, ARGV[i], ARGV[i + 1]) end
end
