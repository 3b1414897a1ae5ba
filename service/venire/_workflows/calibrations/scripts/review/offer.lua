-- Queues a live item that is new. Returns 0 where its room is full, whatever the item's own size.
local id, sampling, most_items, most_bytes, item = unpack(ARGV, 4)
local room = rooms[sampling]
local is_full = call('ZCOUNT', room, written(LAST_LOT), '+inf') >= tonumber(most_items)
  or tally('bytes:' .. sampling) >= tonumber(most_bytes)
if is_full or not get('birth') then return 0 end

if fate_if_queued(id, sampling) == 'gone' and call('HEXISTS', answers, id) == 0 then
  call('HSET', waiting, id, item)
  call('ZADD', room, written(now), id)
  call('HINCRBY', head, 'review:bytes:' .. sampling, #item)
end
return 1
