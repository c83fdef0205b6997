local core = require "poise.core"

describe("a hint for a misspelt name", function()
  local known = { bob = true, delay = true, ["hand.r"] = true, ["hand.l"] = true }

  it("sees through swapped letters and case", function()
    assert.equal(' (did you mean "bob"?)', core.hint("bbo", known))
    assert.equal(' (did you mean "hand.r"?)', core.hint("hand.R", known))
  end)

  it("is empty when nothing is close", function()
    assert.equal("", core.hint("wrist", known))
  end)
end)
