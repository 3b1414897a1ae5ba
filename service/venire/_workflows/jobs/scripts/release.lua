-- Puts a row back at the front, as if it had never been claimed.
local row, token = ARGV[2], ARGV[3]
if let_go(row, token) then call('LPUSH', todo, row) end
