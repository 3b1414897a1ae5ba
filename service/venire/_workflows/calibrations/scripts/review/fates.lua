local fates = {}
for i = 4, #ARGV, 2 do fates[#fates + 1] = fate_if_queued(ARGV[i], ARGV[i + 1]) end
return {call('HLEN', waiting), fates}
