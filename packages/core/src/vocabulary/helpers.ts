/** What a helper's name says, for when its body cannot be read. */

/** Such a name in a call is worth looking up in other files, whatever it is called on. */
export const MAY_CHECK =
  /^(?:assert|verify|check|expect|ensure|validate|should|must|then|confirm|require)|(?:Assert|Verify|Expect|Should)/i;

/** Production code has `verify…` and `check…` methods too, so on an object only these count. */
export const EVIDENTLY_CHECKS = /^(?:[aA]ssert(?!ion)|expect(?![a-z]))|AndAssert|Should(?:Not)?(?:Be|Have)/;

export const CHECKING_CLASS = /Assert(?:s|ions?|Utils?|Helpers?|Ex)?$|^Assert|^Verif(?:ier|yCS|yVB)$/;

/** Members of assertion classes that skip or group, and check nothing. */
export const NOT_A_CHECK = /^(?:Pass|Ignore|Inconclusive|Skip\w*|Warn|EnterMultipleScope|assertions|hasAssertions)$/;

export const NAMES_INTERACTION = /(?:Called|Invoked|Interactions?|Invocations?)(?:$|[A-Z])/;

/** A variable or field of a spy that was written by hand. */
export const NAMES_RECORD =
  /(?:^_?called|Called|^_?invoked|Invoked)\d*$|(?:[cC]all|[iI]nvocation)(?:s?Count|s)$|^_?captured(?!E(?:rr|xception)|Output|Log)/;

/** Bare calls that are known to hold no checks: matchers, mocks' factories, the standard library. */
export const HARMLESS =
  /^(?:any\w*|eq|is|isA|not|mock\w*|spy|reset|replay\w*|times|never|at(?:Least|Most)\w*|argThat|create\w*Mock|nameof|typeof|sizeof|default|get[A-Z]\w*|require|fetch|(?:set|clear)(?:Timeout|Interval|Immediate)|parse(?:Int|Float)|(?:en|de)codeURI\w*|structuredClone|[ab]to[ab]|String|Number|Boolean|BigInt|Symbol|assume\w+|done|resolve|reject|it|test|specify)$/;

/** Types whose methods are a test's own steps, whatever they are called. */
export const PAGE_OBJECT = /(?:[pP]age(?:Object)?|Screen|Robot|Steps|Dialog)$/;
