# What Tsunagari says to a writer, in Fluent's syntax: https://projectfluent.org/fluent/guide/
# Each locale has the same messages, with the same { $arguments }.

## off-topic, misplaced and missing-link

off-topic = This seems off the topic.
misplaced = This may belong elsewhere.
missing-link = A step seems to be missing.
# $verdict is one of the three above. $old and $new are each one-term or two-terms.
verdict-unlinked = { $verdict } It does not pick up { $old }.
verdict-jump = { $verdict } The text jumps from { $old } to { $new }.
verdict-contrast = { $verdict } The passage is about { $old }; this is about { $new }.
one-term = “{ $first }”
two-terms = “{ $first }” and “{ $second }”

## Exact rules

dangling-reference = “{ $phrase }” refers back, but nothing comes before it.
sequence-lacks-second = “{ $phrase }” has no second item after it.
sequence-skips = “{ $phrase }” has no item { $number } before it.
sequence-falls-short = This announces { $announced } items, but they stop at { $given }.
repeated-connective = The sentence before also starts with “{ $phrase }”.
repeated-sentence =
    { $distance ->
        [1] This repeats the sentence before it.
       *[other] This repeats what was said { $distance } sentences ago.
    }
term-drift = This was “{ $old }” and is now “{ $new }”. If it is the same thing, keep one name.

## Paragraph advice

paragraph-break = New paragraph at “{ $opening }”
paragraph-join = Join with the previous paragraph
break-tooltip = A new paragraph could start here
divide-by-count = Divide into { $count } paragraphs
divide-by-length = Divide into paragraphs of a good length
nothing-to-divide = This text needs no more paragraphs.
stale-advice = The text has changed, so this advice no longer applies.

## Fixes

remove-sentence = Remove this sentence
swap-with-next = Swap with the next sentence
swap-with-previous = Swap with the previous sentence
move-after = Move after “{ $opening }”
move-before = Move before “{ $opening }”
insert-connective = Insert “{ $phrase }”
remove-connective = Remove “{ $phrase }”
dismiss-warning = Dismiss: I meant it
dismiss-advice = Dismiss the advice at “{ $opening }”
undo-dismissal = Undo the dismissal at “{ $opening }”

## The hover. $passage, $shared and $new are lists of words.

hover =
    Confidence: { $percent }%
    The passage is about: { $passage }
    Shared with it: { $shared }
    New here: { $new }
list-empty = none
list-more = { $list }, { $item }

## What was not checked

overlong-sentence = This sentence is over the limit of { $limit } bytes, and was not checked.
too-many-findings = There are too many findings to show the rest.
unknown-rule = “{ $name }” is not a rule, so it switches nothing on or off. If it is part of a reason, put “--” before the reason.
unknown-directive = “tsunagari-{ $name }” does nothing. Use tsunagari-disable-next, -disable, -enable or -disable-file.
text-in-doubt = An edit did not reach Tsunagari intact, so it offers no findings or fixes for this document. Close it and open it again.

## The flow map

map-summary = Sentences: { $sentences } · Paragraphs: { $paragraphs } · Findings: { $warnings } · Paragraph advice: { $advice }
map-curve = Readiness to break
map-existing = Existing paragraph
map-proposed = Proposed break
map-finding = Finding
map-guide = Each lane on the left is a topic: a disc where it is mentioned, dotted while it pauses. The bar between two sentences is longer the more firmly they join.
map-joint = Join { $percent }%
