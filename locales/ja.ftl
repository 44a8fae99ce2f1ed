# Tsunagari が書き手に示す文言です。書式は Fluent です: https://projectfluent.org/fluent/guide/
# どの言語のファイルにも、同じメッセージと同じ { $引数 } が必要です。

## off-topic、misplaced、missing-link

off-topic = 話題がそれているようです。
misplaced = 別の位置に合う文かもしれません。
missing-link = 前の文から話が飛んでいるようです。
# $verdict は上の三つのどれかです。$old と $new は one-term か two-terms です。
verdict-unlinked = { $verdict }前後にある{ $old }とのつながりが見えません。
verdict-jump = { $verdict }{ $old }から{ $new }に移っています。
verdict-contrast = { $verdict }前後は{ $old }、この文は{ $new }の話です。
one-term = 「{ $first }」
two-terms = 「{ $first }」「{ $second }」

## 規則による指摘

dangling-reference = 「{ $phrase }」が指す内容が、この前にありません。
sequence-lacks-second = 「{ $phrase }」のあとに、二つ目が見当たりません。
sequence-skips = 「{ $phrase }」の前に、{ $number }つ目が見当たりません。
sequence-falls-short = { $announced }つと予告していますが、{ $given }つ目までしか見当たりません。
repeated-connective = 前の文も「{ $phrase }」で始まっています。
repeated-sentence =
    { $distance ->
        [1] 直前の文とほぼ同じ内容です。
       *[other] { $distance }文前とほぼ同じ内容です。
    }
term-drift = 前では「{ $old }」、ここでは「{ $new }」です。同じものなら呼び方をそろえましょう。

## 段落の提案

paragraph-break = 「{ $opening }」から段落を分ける
paragraph-join = 前の段落につなげる
break-tooltip = ここで段落を分けられます
divide-by-count = { $count }つの段落に分ける
divide-by-length = ほどよい長さの段落に分ける
nothing-to-divide = 段落を分ける必要はなさそうです。
stale-advice = 文章が変わったため、この提案は適用できません。

## 修正

remove-sentence = この文を削除する
swap-with-next = 次の文と入れ替える
swap-with-previous = 前の文と入れ替える
move-after = 「{ $opening }」の後ろへ移す
move-before = 「{ $opening }」の前へ移す
insert-connective = 「{ $phrase }」を補う
remove-connective = 「{ $phrase }」を削る
dismiss-warning = このままでよい（この指摘を今後出さない）
dismiss-advice = 「{ $opening }」での提案を今後出さない
undo-dismissal = 「{ $opening }」への指摘を元に戻す

## ホバー。$passage、$shared、$new は語の並びです。

hover =
    確からしさ: { $percent }%
    前後の話題: { $passage }
    前後と共通の語: { $shared }
    この文で新しく出た語: { $new }
list-empty = なし
list-more = { $list }、{ $item }

## 検査しなかったもの

overlong-sentence = 一文が上限の { $limit } バイトを超えているため、検査していません。
too-many-findings = 指摘が多いため、ここから先は表示していません。
unknown-rule = 「{ $name }」という規則はないため、この指定は働きません。理由を書くときは、その前に「--」を置いてください。
unknown-directive = 「tsunagari-{ $name }」は働きません。使えるのは tsunagari-disable-next、-disable、-enable、-disable-file です。
text-in-doubt = 編集内容が Tsunagari に正しく届かなかったため、この文書への指摘と修正を止めています。文書を閉じて、開き直してください。

## 流れ図

map-summary = { $sentences } 文・{ $paragraphs } 段落・指摘 { $warnings } 件・段落の提案 { $advice } 件
map-curve = 段落の切れやすさ
map-existing = いまの段落
map-proposed = 提案する段落
map-finding = 指摘
map-guide = 左の線は話題です。丸はその話題が出る文、点線は話題が途切れている間を示します。文と文の間の帯は、長いほどつながりが強いことを示します。
map-joint = つながり { $percent }%
