package clis

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// The words by which the name of a variable tells what its value is.
var (
	// keyWords count anywhere in a name, and keyEndings also at the end of a longer word, as in PGPASSWORD.
	keyWords   = strings.Fields("KEY KEYS TOKENS SECRETS PASS PWD PW PAT AUTH AUTHORIZATION CREDENTIAL CREDENTIALS CREDS COOKIE DSN SALT SIG SIGNATURE")
	keyEndings = strings.Fields("TOKEN SECRET PASSWORD PASSWD PASSPHRASE APIKEY ACCESSKEY SECRETKEY PRIVATEKEY")
	// placeholders are what local servers and samples have for a password. They guard nothing, and are everyday words.
	placeholders = strings.Fields(`admin changeme debug demo dev development dummy example fake guest local localhost localstack minio minioadmin mongo mysql
		pass passwd password placeholder postgres rabbitmq redis root sample secret test testing token unused user`)
	// publicWords end the names of values that may look random, and are no secret: GITHUB_SHA, DATABASE_HOST.
	publicWords = strings.Fields("SHA COMMIT HASH DIGEST REVISION REF BRANCH VERSION ID HOST HOSTNAME ADDRESS PATH DIR DIRS HOME PWD OLDPWD FILE SOCK MODEL ARN")
	// settingWords end the names of other settings, also of those about keys: NODE_ENV, AUTH_MODE.
	settingWords = strings.Fields(`ENV ENVIRONMENT MODE TYPE METHOD PROVIDER BACKEND FORMAT LEVEL LOG REGION ZONE LOCATION PROJECT PROFILE NAME USER USERNAME EMAIL
		LANG LOCALE TZ TERM EDITOR PAGER SHELL OPTIONS OPTS FLAGS GOFLAGS ARGS TARGET PORT TIMEOUT TTL MS SECONDS LIMIT SIZE ENABLED DISABLED ENDPOINT PROXY REGISTRY`)
)

var (
	wordInName = lazyPattern(`[A-Z]?[a-z]+|[A-Z]+`)
	// knownKey matches keys whose issuers mark them, and UUIDs, whose groups are too short to look random.
	knownKey = lazyPattern(`\b(?:sk|pk|rk|gh[opsur]|github_pat|glpat|npm|pypi|hf|xox[a-z]|whsec)[-_][\w-]{16,}|PRIVATE KEY-----|\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b`)
	// plainWords is up to three words or small numbers: "development", "eu-west-1", "Europe/Berlin".
	plainWords = lazyPattern(`^(?:(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,8}|\d{1,5})(?:[ ._,:/-]|$)){1,3}$`)
	number     = lazyPattern(`^\d+$`)
	switchWord = lazyPattern(`(?i)^(?:true|false|yes|no|on|off|none|null|auto|default|required|optional|enabled|disabled|[\d.]{0,6}|\{env:\w+\}|\$\{?[A-Z_]+\}?)$`)
)

// wordsOf splits NPM_TOKEN, x-api-key or apiKey into words in upper case. It returns at least one.
func wordsOf(name string) []string {
	return strings.Split(strings.ToUpper(strings.Join(wordInName().FindAllString(name, -1), " ")), " ")
}

func endsInOneOf(name string, words []string) bool {
	all := wordsOf(name)
	return slices.Contains(words, all[len(all)-1])
}

// mentionsKey reports whether a name has a word such as TOKEN in it.
func mentionsKey(name string) bool {
	if name == "PWD" {
		return false
	}
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return slices.Contains(keyWords, word) || slices.ContainsFunc(keyEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	})
}

// namesKey reports whether a name is that of a key, and not of a setting about one, such as TOKEN_FILE.
func namesKey(name string) bool {
	if !mentionsKey(name) {
		return false
	}
	// PWD is a folder on its own, and a password in MYSQL_PWD.
	return endsInOneOf(name, keyWords) || !endsInOneOf(name, slices.Concat(publicWords, settingWords, []string{"URL", "URI"}))
}

const shortestNumericKey = 6

func isPlaceholder(value string) bool { return slices.Contains(placeholders, strings.ToLower(value)) }

// isKey reports whether the name or the value of a variable shows that it is a key.
func isKey(name, value string) bool {
	switch {
	case number().MatchString(value):
		// MAX_OUTPUT_TOKENS counts them.
		return len(value) >= shortestNumericKey && namesKey(name) && !endsInOneOf(name, []string{"TOKENS", "KEYS", "SECRETS"})
	case isSwitch(value) || isBareAddress(value) || isPlaceholder(value):
		return false
	case namesKey(name) || len(passwordsIn(value)) > 0:
		return true
	case slices.Contains(wordsOf(name), "WEBHOOK") && strings.Contains(value, "://"):
		return true
	case endsInOneOf(name, publicWords) && !mentionsKey(name):
		return false
	default:
		return looksLikeKey(value)
	}
}

// isSetting reports whether a variable is plainly an ordinary setting, unless isKey says otherwise.
func isSetting(name, value string) bool {
	return isSwitch(value) || isBareAddress(value) || number().MatchString(value) && endsInOneOf(name, []string{"TOKENS"}) || plainWords().MatchString(value) ||
		endsInOneOf(name, publicWords) || endsInOneOf(name, settingWords) || strings.HasSuffix(name, "BASE_URL") || strings.HasSuffix(name, "API_BASE")
}

// isSwitch reports whether a value is a yes or a no, a small number, or only the name of another variable.
func isSwitch(value string) bool { return switchWord().MatchString(value) }

// isBareAddress reports whether a value names a server, with no room for a credential.
func isBareAddress(value string) bool {
	address, err := url.Parse(value)
	if err != nil {
		return false
	}
	return address.Host != "" && address.User == nil && address.RawQuery == "" && len(address.Path) <= len("/api/v1/")
}

// looksLikeKey reports whether a value has a stretch that no person would write as a word or a version.
func looksLikeKey(value string) bool {
	stretches := strings.FieldsFunc(value, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+'
	})
	return slices.ContainsFunc(stretches, looksRandom) || knownKey().MatchString(value)
}

// looksRandom counts how often a stretch of letters and digits changes between
// digits and letters, or to upper case. In a key that is every second or third character.
func looksRandom(rewound string) bool {
	const shortest, longerThanAnyWord = 12, 20
	changes := 0
	for i := 1; i < len(rewound); i++ {
		before, now := rune(rewound[i-1]), rune(rewound[i])
		if unicode.IsDigit(before) != unicode.IsDigit(now) || unicode.IsLower(before) && unicode.IsUpper(now) {
			changes++
		}
	}
	return len(rewound) >= longerThanAnyWord || len(rewound) >= shortest && changes >= 4
}
