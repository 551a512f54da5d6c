package lib

import (
	"math"
	"math/rand/v2"

	"github.com/cpnx/cpnx/internal/ml/value"
)

// demand returns a test of a distribution's parameters, which raises the distribution's own exception.
func (m module) demand(exception, rule string) func(t *thread, holds bool) {
	c := value.NewException(exception, false)
	m.with(0).exceptions(nil, c)
	return func(t *thread, holds bool) {
		if !holds {
			t.Raise(c, "%s", rule)
		}
	}
}

// defineRandom has the distributions that the others, in sml/toplevel.sml, are made from.
func defineRandom(m module) {
	m = m.with(value.Random)
	discrete := m.demand("Discrete", "the lower bound is above the upper")
	m.fn2("discrete : int * int -> int", func(t *thread, low, high val) val {
		discrete(t, low.Int() <= high.Int())
		return value.Int(low.Int() + t.Choose(high.Int()-low.Int()+1))
	})
	bernoulli := m.demand("Bernoulli", "the probability is not between 0 and 1")
	m.fn1("bernoulli : real -> int", func(t *thread, p val) val {
		bernoulli(t, 0 <= p.Real() && p.Real() <= 1)
		return successes(t, 1, p.Real())
	})
	binomial := m.demand("Binomial", "it needs at least one trial, and a probability between 0 and 1")
	m.fn2("binomial : int * real -> int", func(t *thread, n, p val) val {
		binomial(t, n.Int() >= 1 && 0 <= p.Real() && p.Real() <= 1)
		return successes(t, n.Int(), p.Real())
	})
	uniform := m.demand("Uniform", "the lower bound is above the upper")
	m.fn2("uniform : real * real -> real", func(t *thread, low, high val) val {
		uniform(t, low.Real() <= high.Real())
		if low.Real() == high.Real() {
			return low
		}
		return value.Real(low.Real() + (high.Real()-low.Real())*t.Continuous().Float64())
	})
	normal := m.demand("Normal", "the variance is negative")
	m.fn2("normal : real * real -> real", func(t *thread, mean, variance val) val {
		normal(t, variance.Real() >= 0)
		return value.Real(mean.Real() + math.Sqrt(variance.Real())*t.Continuous().NormFloat64())
	})
	exponential := m.demand("Exponential", "the rate is not positive")
	m.fn1("exponential : real -> real", func(t *thread, rate val) val {
		exponential(t, rate.Real() > 0)
		return value.Real(t.Continuous().ExpFloat64() / rate.Real())
	})
	poisson := m.demand("Poisson", "the mean is not positive")
	m.fn1("poisson : real -> int", func(t *thread, mean val) val {
		poisson(t, mean.Real() > 0)
		source, events := t.Continuous(), int64(0)
		for elapsed := source.ExpFloat64(); elapsed < mean.Real(); elapsed += source.ExpFloat64() {
			t.Spend(1)
			events++
		}
		return t.Checked(events)
	})
	gamma := m.demand("Gamma", "the rate and the shape must be positive")
	m.fn2("gamma : real * real -> real", func(t *thread, rate, shape val) val {
		gamma(t, rate.Real() > 0 && shape.Real() > 0 && !math.IsInf(shape.Real(), 0))
		return value.Real(standardGamma(t.Continuous(), shape.Real()) / rate.Real())
	})
	weibull := m.demand("Weibull", "the scale and the shape must be positive")
	m.fn2("weibull : real * real -> real", func(t *thread, scale, shape val) val {
		weibull(t, scale.Real() > 0 && shape.Real() > 0)
		return value.Real(scale.Real() * math.Pow(t.Continuous().ExpFloat64(), 1/shape.Real()))
	})
}

func successes(t *thread, trials int64, p float64) val {
	if p == 0 || p == 1 {
		return value.Int(trials * int64(p))
	}
	n, dictated := t.ForcedDraw(trials + 1)
	if dictated {
		return value.Int(n)
	}
	t.Spend(trials)
	for n = 0; trials > 0; trials-- {
		if t.Rand().Float64() < p {
			n++
		}
	}
	return value.Int(n)
}

// standardGamma is Marsaglia and Tsang's method.
func standardGamma(source *rand.Rand, shape float64) float64 {
	if shape < 1 {
		return standardGamma(source, shape+1) * math.Exp(-source.ExpFloat64()/shape)
	}
	d := shape - 1.0/3
	for {
		x := source.NormFloat64()
		v := math.Pow(1+x/math.Sqrt(9*d), 3)
		if v > 0 && -source.ExpFloat64() < x*x/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}
