package conn

import (
	"crypto/tls"
	"errors"

	"github.com/droptest/droptest/events"
)

// ReasonFor returns the reason code for a connection's error. A certificate or a sign-in that failed has its own,
// since each has its own remedy. Any other error gets the fallback.
func ReasonFor(err error, fallback events.Reason) events.Reason {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return events.CertificateUntrusted
	}
	if errors.Is(err, ErrSignIn) {
		return events.SignInFailed
	}
	return fallback
}

// ErrSignIn is wrapped by the error of a sign-in, and of a request whose credentials the target refused.
var ErrSignIn = errors.New("signing in")
