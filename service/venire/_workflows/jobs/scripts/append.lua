-- Adds rows to an upload, which no worker sees yet. Returns 0 if the sweep has taken it.
local patience, first, entry = ARGV[2], tonumber(ARGV[3]), ARGV[4]
if number('total') ~= first then return 0 end
call('HSET', head, 'state', 'uploading', 'entry', entry, 'total', first + (#ARGV - 4) / 3)
call('ZADD', listing, 0, entry) -- under a kind of its own, where only the tenant's quota looks
call('ZADD', sweep, now + patience, id)

local row = first
for i = 5, #ARGV, 3 do
  local status, body, summary = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  call('HSET', summaries, row, summary)
  if status == '' then
    call('HSET', inputs, row, body)
    call('RPUSH', todo, row)
  else
    call('HSET', results, row, body)
    call('HINCRBY', head, 'status:' .. status, 1)
  end
  row = row + 1
end
return 1
