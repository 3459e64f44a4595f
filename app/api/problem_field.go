package api

import (
	"fmt"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"

	"github.com/agentco/agentco/db/model"
)

// faultOf says which field a finding of huma's is about. Huma gives the rule that
// was broken only as a message, which is read here with the format that wrote it.
func faultOf(detail *huma.ErrorDetail) model.FieldFault {
	// A location starts with body, query, path or header.
	_, field, _ := strings.Cut(detail.Location, ".")
	says := func(format string, into any) bool {
		_, err := fmt.Sscanf(detail.Message, format, into)
		return err == nil
	}
	var (
		name   string
		bound  float64
		length int
	)
	switch {
	case says(validation.MsgExpectedRequiredProperty, &name):
		return model.FieldFault{Field: strings.TrimPrefix(field+"."+name, "."), Reason: "is required."}
	case field == "":
		return model.FieldFault{}
	case says(validation.MsgExpectedMinimumNumber, &bound):
		return model.FieldFault{Field: field, Reason: fmt.Sprintf("must be at least %.0f.", bound), Minimum: &bound}
	case says(validation.MsgExpectedMaximumNumber, &bound):
		return model.FieldFault{Field: field, Reason: fmt.Sprintf("must be at most %.0f.", bound), Maximum: &bound}
	case says(validation.MsgExpectedMaxLength, &length):
		return model.FieldFault{Field: field, Reason: fmt.Sprintf("is longer than %d characters.", length)}
	case says(validation.MsgExpectedMinLength, &length):
		return model.FieldFault{Field: field, Reason: "is too short."}
	case detail.Message == validation.MsgExpectedInteger:
		return model.FieldFault{Field: field, Reason: "must be a whole number."}
	default:
		return model.FieldFault{Field: field, Reason: "is not valid: " + detail.Message + "."}
	}
}
