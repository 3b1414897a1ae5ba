-- Stores a version under its own number, unless another has that. Returns {number, whether new}.
-- What is active here stays so, unless the backup is ahead and brings a new version.
local wanted, digest, version, note, watch, news, role, is_ahead = unpack(ARGV, 4)
local holder = get('version:' .. wanted)
local known = holder == digest and wanted or holder and get('digest:' .. digest)
local number = known or holder and get('latest') + 1 or wanted
if not known then
  store_version(number, digest, version, note, watch)
  if news ~= '' then call('HSET', head, 'drift:' .. number, news) end
  if role == 'staged' then call('HSETNX', head, 'staged', number) end
end
if role == 'active' and (not get('active') or (is_ahead == '1' and not known)) then
  call('HSET', head, 'active', number)
  if tonumber(get('staged')) == tonumber(number) then call('HDEL', head, 'staged') end
end
announce()
return {tonumber(number), known and 0 or 1}
