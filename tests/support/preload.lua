-- busted forgets what a spec file required. Loaded here, the module and its C types stay the same for all.
require "probe"
require "poise"
