-- Stands before every script. A full Redis refuses a script only if its first write could take
-- memory, so those that delete begin by deleting.

local listing = KEYS[1] -- tenant:name, of every calibration
local stamps = KEYS[2] -- tenant:name -> a value that changes whenever serving must
local head = KEYS[3]
local labels = KEYS[4] -- id -> record
local claims = KEYS[5] -- id -> what the label says, in a form that is equal for duplicates
local order = KEYS[6] -- ids, by the number of their arrival
local versions, notes = KEYS[7], KEYS[8] -- by version

local call, entry, stamp = redis.call, ARGV[1], ARGV[2]

local function get(field) return call('HGET', head, field) end

local function announce()
  call('HSET', head, 'stamp', stamp)
  call('HSET', stamps, entry, stamp)
end

-- Counts every change that a fit would have to begin again for.
local function revise() return call('HINCRBY', head, 'revision', 1) end
