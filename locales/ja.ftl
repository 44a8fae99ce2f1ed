# Tsunagari が書き手に示す文言です。書式は Fluent です: https://projectfluent.org/fluent/guide/
# どの言語のファイルにも、同じメッセージと同じ { $引数 } が必要です。

## 学習した規則。それぞれに指摘と、読み直しのための問いがあります。$opening はほかの文の書き出しです。

off-topic = この段落の話題からそれているようです。
off-topic-question = この文は、段落で言いたいことに必要ですか。
misplaced = 別の位置に合う文かもしれません。
misplaced-question = この文は、この位置でよいですか。
misplaced-from = 「{ $opening }」の後ろに合う文のようです。
misplaced-from-question = この文は「{ $opening }」の後ろのほうが読みやすくありませんか。
missing-link = 「{ $opening }」からこの文へ、話が飛んでいるようです。
missing-link-question = 「{ $opening }」からこの文へのつながりは、読み手に伝わりますか。
# $stated と $found は relation です。
wrong-connective = 「{ $phrase }」は{ $stated }を示しますが、前の文とはそうつながっていないようです。
other-relation = 「{ $phrase }」は{ $stated }を示しますが、この文は{ $found }に読めます。
wrong-connective-question = 「{ $phrase }」は{ $stated }を示します。前の文との関係に合っていますか。
relation =
    { $kind ->
       *[addition] 付け加え
        [consequence] 結果
        [contrast] 逆接
        [comparison] 対比
        [shift] 話題の転換
        [restatement] 言い換え
        [example] 例
        [supplement] 補足
        [reason] 理由
        [emphasis] 強調
    }
# $phrases は one-phrase か either-phrase です。
missing-connective = ここで話の向きが変わりますが、合図がありません。{ $phrases }があると伝わります。
missing-connective-question = ここで話の向きが変わりますか。それなら{ $phrases }があると伝わります。
one-phrase = 「{ $first }」
either-phrase = 「{ $first }」か「{ $second }」
contradiction = 「{ $opening }」と食い違っているようです。
contradiction-question = この文は「{ $opening }」と食い違っていませんか。
unclear-reference = 「{ $phrase }」は何を指していますか。
paraphrase = 「{ $opening }」の繰り返しになっているようです。
paraphrase-question = この文は「{ $opening }」に何かを加えていますか。

## 読み直し

review-show = 読み直したい箇所を示す
review-hide = 読み直したい箇所を隠す
review-empty = とくに読み直したい文は見つかりませんでした。
close-reading = 精読しています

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
paragraph-breaks = 「{ $opening }」など{ $count }か所で段落を分ける
paragraph-join = 前の段落につなげる
break-tooltip = ここで段落を分けられます
divide-by-count = { $count }つの段落に分ける
divide-by-length = ほどよい長さの段落に分ける
nothing-to-divide = 段落を分ける必要はなさそうです。
no-sentences = まだ文がありません。
cannot-apply-edits = このエディターでは、コマンドから文章を変更できません。コードアクションを使ってください。
stale-advice = 文章が変わったため、この提案は適用できません。

## 修正

remove-sentence = この文を削除する
swap-with-next = 次の文と入れ替える
swap-with-previous = 前の文と入れ替える
move-after = 「{ $opening }」の後ろへ移す
move-before = 「{ $opening }」の前へ移す
insert-connective = 「{ $phrase }」を補う
replace-connective = 「{ $old }」を「{ $new }」に替える
remove-connective = 「{ $phrase }」を削る
dismiss-warning = このままでよい（この指摘を今後出さない）
dismiss-advice = 「{ $opening }」での提案を今後出さない
undo-dismissal = 「{ $opening }」への指摘を元に戻す

## ホバー

hover = 確からしさ: { $percent }%
# $sentence は、指摘にかかわるほかの文の全体です。
hover-related = 比べる文: { $sentence }

## 検査しなかったもの

overlong-sentence = 一文が上限の { $limit } バイトを超えているため、検査していません。
left-open = ここで記法が閉じていないため、次の段落までは検査していません。
other-language = ほかの言語の文章は検査していません（全部で { $count } か所）。
no-stop = 句点のない段落は検査していません（全部で { $count } か所）。
boxed-prose = 表やテキストボックスの中の文章は検査していません（全部で { $count } か所）。
too-many-findings = 指摘が多いため、ここから先は表示していません。
unknown-rule = 「{ $name }」という規則はないため、この指定は働きません。理由を書くときは、その前に「--」を置いてください。
unknown-directive = 「tsunagari-{ $name }」は働きません。使えるのは tsunagari-disable-next、-disable、-enable、-disable-file です。
text-in-doubt = 編集内容が Tsunagari に正しく届かなかったため、この文書への指摘と修正を止めています。文書を閉じて、開き直してください。

## 流れ図

map-summary = { $length }・{ $sentences } 文・{ $paragraphs } 段落
map-curve = 段落の切れやすさ
map-existing = いまの段落
map-guide = 左の線は話題です。丸はその話題が出る文、点線は話題が途切れている間を示します。文と文の間の帯は、長いほどつながりが強いことを示します。
map-joint = つながり { $percent }%
map = 流れ図
outline = 構成
length-in-characters = { $count } 字
length-in-words = { $count } 語

## 直すところ（ページ、Word のコメント、端末）

remarks = 直すところ
remarks-warnings = 指摘
remarks-questions = 読み直す箇所
remarks-advice = 段落の提案
fix-label = 直し方: { $remedy }
remedy-connective = 「{ $phrase }」に替えるか、接続語を外してみましょう。
remedy =
    { $rule ->
       *[off-topic] 段落の要点との関係を書き足すか、この文を削りましょう。
        [misplaced] 内容がつながる文の隣へ移しましょう。
        [missing-link] 間に説明を一文足すか、前の文の言葉を受けて書きましょう。
        [wrong-connective] 前の文との関係に合う接続語に替えるか、接続語を外しましょう。
        [contradiction] どちらかを直すか、両方が成り立つ理由を書きましょう。
        [dangling-reference] 指すものを具体的に書くか、先に説明しておきましょう。
        [repeated-sentence] この文を削るか、新しい内容を加えましょう。
        [repeated-connective] どちらかの接続語を外すか、二つの文をまとめましょう。
        [broken-sequence] 足りない項目を書くか、数を直しましょう。
    }

## クラスの一覧

index-summary = 読んだファイル { $read } 件・読めなかったファイル { $unread } 件。件数は見る場所の目安で、作文の評価ではありません。
index-essays = 作文
index-unread = 読めなかったファイル
index-file = ファイル
index-length = 長さ
index-paragraphs = 段落
index-copy = コメント付き Word
rule-name =
    { $rule ->
       *[off-topic] 脱線
        [misplaced] 文の位置
        [missing-link] 飛躍
        [wrong-connective] 合わない接続語
        [missing-connective] 接続語の不足
        [contradiction] 矛盾
        [dangling-reference] 不明な指示語
        [repeated-sentence] 繰り返し
        [repeated-connective] 接続語の重複
        [broken-sequence] 列挙の抜け
        [term-drift] 用語の揺れ
        [paragraph-break] 段落を分ける
        [paragraph-join] 段落をつなげる
    }
