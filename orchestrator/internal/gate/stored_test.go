package gate

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
)

func TestARecordOfCoverageOfV2OpensWhole(t *testing.T) {
	path := testkit.StoredV2("gate", "droptest", coverageName)
	var plain any
	_, plainErr := schemas.Load(path, &plain)
	record, err := loadBaseline(path)
	if err := errors.Join(err, plainErr); err != nil {
		t.Fatal(err)
	}
	stored, _ := json.Marshal(plain)
	testkit.Whole(t, stored, record)
}
