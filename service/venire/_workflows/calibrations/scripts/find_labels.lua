-- Returns {claim, record, count} for each id. The first two are '' where it has no label.
local found = {}
for i = 3, #ARGV do
  local id = ARGV[i]
  found[i - 2] = {call('HGET', claims, id) or '', call('HGET', labels, id) or '', count_of(id)}
end
return found
