# What Tsunagari says to a writer, in Fluent's syntax: https://projectfluent.org/fluent/guide/
# Each locale has the same messages, with the same { $arguments }.

## Learned rules. Each has a warning, and a question for the review. $opening is the start of another sentence.

off-topic = This seems to leave the point of its paragraph.
off-topic-question = Does this sentence serve the point of its paragraph?
misplaced = This may belong elsewhere.
misplaced-question = Is this sentence in the right place?
misplaced-from = This seems to belong after “{ $opening }”
misplaced-from-question = Would this read better after “{ $opening }”?
missing-link = A step seems to be missing between “{ $opening }” and this.
missing-link-question = Will a reader see how this follows from “{ $opening }”?
# $stated and $found are each a relation.
wrong-connective = “{ $phrase }” promises { $stated }, but none seems to follow.
other-relation = “{ $phrase }” promises { $stated }, but this reads as { $found }.
wrong-connective-question = “{ $phrase }” promises { $stated }. Is this one?
relation =
    { $kind ->
       *[addition] a further point
        [consequence] a result
        [contrast] a contrast
        [comparison] an alternative
        [shift] a change of subject
        [restatement] a restatement
        [example] an example
        [supplement] a concession
        [reason] a reason
        [emphasis] a stronger claim
    }
# $phrases is one-phrase or either-phrase.
missing-connective = The argument turns here with no signal. { $phrases } would show it.
missing-connective-question = Does the argument turn here? { $phrases } would show it.
one-phrase = “{ $first }”
either-phrase = “{ $first }” or “{ $second }”
contradiction = This seems to conflict with “{ $opening }”
contradiction-question = Does this agree with “{ $opening }”?
unclear-reference = What does “{ $phrase }” refer to?
paraphrase = This seems to add nothing to “{ $opening }”
paraphrase-question = Does this add anything to “{ $opening }”?

## The review

review-show = Show the places to reread
review-hide = Hide the places to reread
review-empty = No sentence stands out as one to reread.
close-reading = Reading closely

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
paragraph-breaks = { $count } new paragraphs, the first at “{ $opening }”
paragraph-join = Join with the previous paragraph
break-tooltip = A new paragraph could start here
divide-by-count = Divide into { $count } paragraphs
divide-by-length = Divide into paragraphs of a good length
nothing-to-divide = This text needs no more paragraphs.
no-sentences = There are no sentences here yet.
cannot-apply-edits = This editor does not let Tsunagari change the text. Use the code action instead.
stale-advice = The text has changed, so this advice no longer applies.

## Fixes

remove-sentence = Remove this sentence
swap-with-next = Swap with the next sentence
swap-with-previous = Swap with the previous sentence
move-after = Move after “{ $opening }”
move-before = Move before “{ $opening }”
insert-connective = Insert “{ $phrase }”
replace-connective = Replace “{ $old }” with “{ $new }”
remove-connective = Remove “{ $phrase }”
dismiss-warning = Dismiss: I meant it
dismiss-advice = Dismiss the advice at “{ $opening }”
undo-dismissal = Undo the dismissal at “{ $opening }”

## The hover

hover = Confidence: { $percent }%
# $sentence is the whole of another sentence that the finding involves.
hover-related = Compare: { $sentence }

## What was not checked

overlong-sentence = This sentence is over the limit of { $limit } bytes, and was not checked.
left-open = Markup is left open here, so the text up to the next paragraph was not checked.
other-language = Text in another language was not checked ({ $count } in all).
no-stop = A paragraph with no full stop was not checked ({ $count } in all).
boxed-prose = Prose in a table or a text box was not checked ({ $count } in all).
too-many-findings = There are too many findings to show the rest.
unknown-rule = “{ $name }” is not a rule, so it switches nothing on or off. If it is part of a reason, put “--” before the reason.
unknown-directive = “tsunagari-{ $name }” does nothing. Use tsunagari-disable-next, -disable, -enable or -disable-file.
text-in-doubt = An edit did not reach Tsunagari intact, so it offers no findings or fixes for this document. Close it and open it again.

## The flow map

map-summary = { $length } · Sentences: { $sentences } · Paragraphs: { $paragraphs }
map-curve = Readiness to break
map-existing = Existing paragraph
map-guide = Each lane on the left is a topic: a disc where it is mentioned, dotted while it pauses. The bar between two sentences is longer the more firmly they join.
map-joint = Join { $percent }%
map = Flow map
outline = Outline
length-in-characters = { $count } characters
length-in-words =
    { $count ->
        [1] 1 word
       *[other] { $count } words
    }

## What to do, on a page, in a Word comment and on a terminal

remarks = What to do
remarks-warnings = Findings
remarks-questions = Places to reread
remarks-advice = Paragraph advice
fix-label = Fix: { $remedy }
remedy-connective = Try “{ $phrase }” instead, or no connective.
# For a finding that has no fix to offer.
remedy =
    { $rule ->
       *[off-topic] Show how it bears on the point, or cut it.
        [misplaced] Move it next to the sentence that it supports.
        [missing-link] Add the step between the two, or carry a key word over.
        [wrong-connective] Use a connective that says how the two sentences relate, or drop it.
        [contradiction] Change one of the two, or say why both hold.
        [dangling-reference] Name the thing, or introduce it earlier.
        [repeated-sentence] Cut it, or make it say something new.
        [repeated-connective] Drop one of the two connectives, or join the sentences.
        [broken-sequence] Add the missing item, or correct the numbering.
    }

## The index of a class

index-summary = Read: { $read } · Not read: { $unread }. The counts show where to look, and are no measure of an essay.
index-essays = Essays
index-unread = Files that were not read
index-file = File
index-length = Length
index-paragraphs = Paragraphs
index-copy = Word copy
rule-name =
    { $rule ->
       *[off-topic] Off the point
        [misplaced] Out of place
        [missing-link] Missing step
        [wrong-connective] Wrong connective
        [missing-connective] Missing connective
        [contradiction] Contradiction
        [dangling-reference] Unclear reference
        [repeated-sentence] Repetition
        [repeated-connective] Repeated connective
        [broken-sequence] Broken list
        [term-drift] Changed term
        [paragraph-break] New paragraph
        [paragraph-join] Joined paragraphs
    }
