package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"

	"com86/internal/display"
	"com86/internal/result"
)

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

// junitTotals matches those counts, to the end of their line.
const junitTotals = ` tests="\d+" failures="\d+" errors="\d+" time="[\d.]+">\r?\n`

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

type seconds float64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

func (c *junitCounts) add(r result.Result) {
	c.Tests++
	c.Time += seconds(secondsOf(r))
	switch r.Status {
	case result.Failed:
		c.Failures++
	case result.Broken:
		c.Errors++
	}
}

// junit writes results as JUnit XML, with a suite for each program.
func junit(o *result.Outcome) ([]byte, error) {
	var all struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	suiteOf := map[string]int{}
	for _, r := range o.Results {
		name := display.Name(cmp.Or(r.Program, "scripts"))
		if _, known := suiteOf[name]; !known {
			suiteOf[name] = len(all.Suites)
			all.Suites = append(all.Suites, junitSuite{Name: name})
		}
		c := junitCase{Name: display.Name(r.Script.Name), Class: name, Time: seconds(secondsOf(r))}
		problem := &junitProblem{message(r), withWarnings(r)}
		switch r.Status {
		case result.Failed:
			c.Failure = problem
		case result.Broken:
			c.Error = problem
		}
		suite := &all.Suites[suiteOf[name]]
		suite.Cases = append(suite.Cases, c)
		suite.add(r)
		all.add(r)
	}
	body, err := xml.MarshalIndent(all, "", "  ")
	return slices.Concat([]byte(xml.Header), body, []byte("\n")), err
}
