-- Carries a tray or a bowl on the open palm. A prop asks for it with `carry = "tray"`.
local flat_hold = require "flat_hold"

return flat_hold("up", { 0.2, 0.13, 0.04 })
