package check

import (
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// track notes effects that [checker.settleEffects] may have to correct.
func (c *checker) track(effects *ml.Effects) {
	if *effects != 0 {
		c.effects = append(c.effects, effects)
	}
}

// settleEffects adds what only all inscriptions together tell. If none assigns, references are constants.
// If one can store a function, any that reads such a reference may come to call it.
// Code that is to assign a net's references from outside its inscriptions must be tracked before this.
func (c *checker) settleEffects() {
	var all, stored ml.Effects
	storing := false
	for _, effects := range c.effects {
		all |= *effects
		storing = storing || effects.StoresCode()
		if *effects&value.StoredCode != 0 {
			stored |= *effects
		}
	}
	for _, effects := range c.effects {
		switch {
		case all&value.WritesRefs == 0:
			*effects &^= value.ReadsRefs | value.StoredCode
		case storing && *effects&value.StoredCode != 0:
			*effects |= stored
		}
	}
}
