package conform

import (
	"com86/internal/script"
	"com86/scenario"
)

// numberReader picks the numbers out of text that comes in pieces. Its
// value is what it has just read, which is all that it needs to remember.
type numberReader uint8

const (
	afterOther numberReader = iota
	afterLetter
	afterMinus
	afterLeadingZero
	afterDigit
	afterPoint // that follows a digit
	afterMark  // any other point, or a comma after a digit
	// These start a number with no whole part.
	afterLonePoint
	afterMinusPoint
)

// read returns the numbers in a form in which the pieces can be compared one by
// one: a space starts each, and leading zeros are left out, but not after a point or a comma. A hyphen that follows
// a letter or a digit is no minus. They include any that have been overwritten.
func (n *numberReader) read(printed []scenario.Char) (numbers []byte, overwrites bool) {
	if len(printed) > 0 && (printed[0].Code == '\r' || printed[0].Move >= scenario.Along) { // which leave no trace in the text
		*n = afterOther
	}
	all := script.AllOutput(printed)
	return n.scan(all), all != script.OutputText(printed)
}

func (n *numberReader) scan(text string) (numbers []byte) {
	for _, char := range []byte(text) {
		inNumber := *n == afterLeadingZero || *n == afterDigit
		switch {
		case char >= '0' && char <= '9':
			if *n == afterPoint {
				numbers = append(numbers, '.')
			} else if !inNumber {
				numbers = append(numbers, ' ')
			}
			if *n == afterMinus || *n == afterMinusPoint {
				numbers = append(numbers, '-')
			}
			if *n >= afterLonePoint {
				numbers = append(numbers, '.')
			}
			if char == '0' && *n < afterDigit {
				*n = afterLeadingZero
				continue
			}
			numbers = append(numbers, char)
			*n = afterDigit
		case char == '.' && inNumber:
			*n = afterPoint
		case char == '.' && *n == afterOther:
			*n = afterLonePoint
		case char == '.' && *n == afterMinus:
			*n = afterMinusPoint
		case char == '.' || char == ',' && inNumber:
			*n = afterMark
		case char == '-' && (*n == afterOther || *n >= afterPoint):
			*n = afterMinus
		case char == '-', char|0x20 >= 'a' && char|0x20 <= 'z':
			*n = afterLetter // a row of hyphens is no minus either
		default:
			*n = afterOther
		}
	}
	return numbers
}
