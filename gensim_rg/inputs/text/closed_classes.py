"""Articles, pronouns, prepositions, conjunctions, auxiliaries and particles of the commonest languages.

Published stop lists also hold nouns such as "web", "Recht" and "trabajo". These leave out any word that is
often a subject in its language, such as "us", "été" or "estado". Pieces of contractions count as words.
"""

CLOSED_CLASSES = {
    "en": """the an this that these those each every either neither some any no none all both few many much
        more most less least other others another such same own several enough
        me my mine myself we our ours ourselves you your yours yourself yourselves he him his himself she her
        hers herself it its itself they them their theirs themselves one ones someone somebody something
        anyone anybody anything everyone everybody everything nobody nothing
        who whom whose which what whatever whichever whoever when whenever where wherever why how whether
        about above across after against along among amongst around as at before behind below beneath beside
        besides between beyond by despite down during except for from in into of off on onto out over per
        since through throughout till to toward towards under unless unlike until up upon versus via vs with
        within without and but or nor so yet if then than because although though while whilst whereas however
        therefore thus hence moreover furthermore nevertheless otherwise instead also
        am is are was were be been being have has had having do does did doing done will would shall should
        can cannot could may might must ought get gets got getting gotten
        not yes just only even still already again ever never always often sometimes very too quite rather
        really almost here there now else perhaps maybe somehow somewhere anywhere anyway thereof therein
        thereby hereby herein whereby etc like please said says
        ll re ve don doesn didn isn aren wasn weren hasn hadn wouldn shouldn couldn mustn needn ain
        im ive dont doesnt didnt isnt arent wasnt cant wont couldnt wouldnt thats whats youre theyre""",
    "de": """der die das den dem des ein eine einer eines einem einen kein keine keiner keines keinem keinen
        dies diese dieser dieses diesem diesen jene jener jenes jede jeder jedes jedem jeden alle aller alles
        allem allen andere anderer anderes anderen einige einigen viel viele vielen mehr beide beiden solche
        solchen welche welcher welches welchem welchen deren dessen denen etwas nichts jemand niemand man
        ich mich mir du dich dir er ihn ihm sie es wir uns ihr euch ihnen sich selbst mein meine meiner meines
        meinem meinen dein deine deiner deinem deinen sein seine seiner seines seinem seinen ihre ihrer ihres
        ihrem ihren unser unsere unserer unserem unseren euer eure wer wen wem was wann wo wie warum
        ab am an ans auf aus außer bei beim bis durch für gegen hinter im in ins mit nach neben ohne seit
        trotz über um unter vom von vor während wegen zu zum zur zwischen und oder aber denn sondern doch als
        dass daß ob obwohl weil wenn damit sowie sowohl weder bevor nachdem also jedoch deshalb daher zwar
        bin bist ist sind seid sei seien war warst waren wäre wären gewesen habe hab hast hat haben habt hatte
        hatten hätte hätten gehabt werde wirst wird werden wurde wurden würde würden worden geworden kann
        kannst können konnte konnten könnte könnten muss muß müssen musste soll sollen sollte sollten will
        wollen wollte darf dürfen möchte gibt nicht nie ja nein auch noch nur schon sehr so da dann dort hier
        jetzt nun immer wieder mal ganz gar etwa bereits eben wohl zudem dabei dafür dagegen danach daran
        darauf darin darüber davon dazu hin her bzw usw sagte sagt""",
    "fr": """le la les un une des du de au aux ce cet cette ces ceci cela ça celui celle ceux celles mon ma
        mes ton ta tes son sa ses notre nos votre vos leur leurs tout toute tous toutes chaque chacun aucun
        aucune autre autres même mêmes quelque quelques plusieurs certains certaines tel telle tels
        je me moi tu te toi il ils elle elles on nous vous se soi lui eux en rien qui que qu quoi dont où quel
        quelle quels quelles lequel laquelle lesquels quand comment pourquoi combien
        après avant avec chez contre dans depuis dès entre envers jusqu jusque malgré par parmi pendant pour
        sans selon sous sur vers lors afin et ou mais donc ni car si comme lorsque lorsqu puisque parce tandis
        ainsi alors cependant pourtant toutefois puis suis es est sommes êtes sont étais était étaient être
        étant sera seront serait seraient soit soient fut ai as avons avez ont avais avait avaient avoir ayant
        eu aura auront aurait auraient ait peut peux peuvent pourrait doit doivent faut fait faire va vont
        ne pas non oui plus moins très trop peu beaucoup assez aussi encore déjà toujours jamais ici là ci
        bien tant également dit""",
    "es": """el la los las lo un una unos unas al del este esta estos estas esto ese esa esos esas eso aquel
        aquella aquellos mi mis tu tus su sus nuestro nuestra nuestros nuestras todo toda todos todas cada
        otro otra otros otras mismo misma algún alguno alguna algunos algunas ningún ninguna mucho mucha
        muchos muchas poco varios varias tanto tal algo nada alguien nadie uno yo me mí tú te ti él ella ello
        ellos ellas le les se sí nos nosotros os usted ustedes que qué quien quién quienes cual cuál cuales
        cuyo cuando cuándo donde dónde como cómo cuánto ante bajo con contra de desde durante en entre hacia
        hasta mediante para por según sin sobre tras antes después ni pero sino si aunque porque pues mientras
        además entonces así soy eres es somos son era eran fue fueron ser sido siendo sea sean será serán
        sería estoy está estás estamos están estaba estaban estar estuvo he has ha hemos han había habían hay
        haber haya habrá hubo tengo tiene tienen tenía tener puede pueden puedo debe va van hace
        no más menos muy tan ya también tampoco solo sólo aún siempre nunca aquí allí ahí ahora casi dijo""",
    "pt": """os as um uma uns umas ao aos às do da dos das no na nos nas num numa pelo pela pelos pelas este
        esta estes estas isto esse essa esses essas isso aquele aquela aquilo deste desta desse dessa disso
        neste nesta nesse nessa meu minha meus minhas teu tua seu sua seus suas nosso nossa nossos nossas dele
        dela deles delas todo toda todos todas tudo cada outro outra outros outras mesmo mesma algum alguma
        alguns algumas nenhum muito muita muitos muitas pouco algo nada alguém ninguém eu me mim tu te você
        vocês ele ela eles elas lhe lhes se si nós que quem qual quais quando onde como quanto após até com
        contra de desde durante em entre para pra por sem sob sobre antes depois ou mas nem porque pois porém
        embora enquanto então assim além sou somos são era eram foi foram ser sido sendo seja será seria estou
        está estamos estão estava estavam estar há havia tenho tem têm temos tinha tinham ter teve pode podem
        deve vai vão não sim mais menos tão já também só apenas ainda sempre nunca aqui ali lá agora disse""",
    "it": """il lo la gli le un uno una del dello della dei degli delle dell al allo alla ai agli alle all dal
        dallo dalla dai dagli dalle dall nel nello nella nei negli nelle nell sul sullo sulla sui sugli sulle
        sull col questo questa questi queste quest quello quella quelli quelle quel quei mio mia miei mie tuo
        tua suo sua suoi sue nostro nostra nostri vostro loro tutto tutta tutti tutte ogni altro altra altri
        altre stesso stessa alcuni alcune qualche molto molta molti molte poco tanto niente nulla qualcosa io
        me mi tu te ti lui lei noi ci ce voi vi si se sé ne li ciò che chi cui quale quali quando dove come
        quanto perché di da in con su per tra fra senza contro verso dopo durante sotto sopra fino ad ed ma
        però né oppure mentre quindi dunque invece infatti sono sei siamo siete era erano fu essere sia sarà
        sarebbe stata sta ho hai ha abbiamo avete hanno aveva avevano avere aver avuto può possono deve
        viene fa non no sì più meno così già anche ancora solo sempre mai qui qua lì là ora poi detto""",
    "nl": """de het een deze dit die dat elk elke ieder iedere alle alles geen ander andere veel meer meest
        enkele sommige iets niets iemand niemand men ik me mij mijn je jij jou jouw uw hij hem zijn ze zij
        haar we wij ons onze jullie hen hun zich zelf wie wat welk welke waar wanneer hoe waarom aan achter
        bij binnen boven door in met na naar naast om onder op over per sinds te ten ter tegen tijdens tot
        tussen uit van vanaf via volgens voor zonder en of maar want dus als dan omdat terwijl hoewel toen
        zodat zoals echter ben bent is was waren geweest heb hebt heeft hebben had hadden gehad word wordt
        worden werd werden geworden zal zullen zou zouden kan kun kunt kunnen kon moet moeten mag wil willen
        gaat gaan niet nee ja wel ook nog al alleen zo zeer heel erg er hier daar nu toch altijd nooit af toe
        mee even zei zegt""",
    "ru": """этот эта это эти этого этой этому этом этим этих эту этими тот та то те того той тому том тем тех
        ту такой такая такое такие таких таким весь вся всё все всего всей всем всех всю каждый любой другой
        другие других сам сама сами самый самых некоторые некоторых многие многих несколько много один одна
        одно одного одной одним меня мне мной ты тебя тебе он его ему им нем нём него нему ним она её ее ей
        ней неё нее оно мы нас нам нами вы вас вам вами они их них ими ними себя себе собой мой моя моё мои
        твой наш наша наше наши ваш ваша ваши вашего свой своя своё свое свои своего своей своих своим свою
        кто кого кому что чего чем чём какой какая какие который которая которое которые которого которой
        котором которому которым которых которую где куда когда как почему зачем сколько без во для до за из
        ко между на над об около от перед по под после при про против со среди через но да или либо ни если
        чтобы хотя потому поэтому поскольку однако пока также тоже зато быть был была было были будет будут
        буду есть является являются может могут можно можете мог должен должны нужно надо не нет ли же бы вот
        ведь даже лишь только уже ещё еще очень более менее больше так там тут здесь тогда теперь сейчас
        всегда никогда часто иногда почти просто именно нибудь ничего ну""",
    "zh": """的 了 着 过 之 所 得 地 吗 呢 吧 啊 呀 嘛 么 我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们
        自己 其 我的 你的 他的 她的 这 那 此 该 各 每 某 这个 那个 这些 那些 这样 那样 这种 这么 那么
        这里 那里 这是 其中 其他 一个 一些 一种 个 些 们 一 谁 啥 哪 什么 怎么 怎样 怎么样 如何 为什么
        为何 哪些 哪个 哪里 多少 在 从 向 对 把 被 给 于 以 为 由 跟 比 到 让 对于 关于 由于 为了 通过
        根据 以及 和 与 及 或 或者 而 而且 并 并且 但 但是 可是 不过 然而 因为 所以 因此 如果 虽然 还是
        从而 同时 则 且 即 是 有 没 没有 不 不是 就是 也是 都是 是否 会 能 要 可 可以 能够 应该 将 已
        已经 也 都 就 还 又 再 才 却 只 很 太 更 最 较 非常 等 中 上 下 里 后 时 来 去 说 這 這個 這些
        這樣 我們 你們 他們 們 個 與 為 於 從 對 會 沒有 還 嗎 什麼 因為 並 將 著 過 讓 說 來""",
    "ja": """これ それ あれ どれ この その あの どの ここ そこ どこ こちら こんな そんな どんな どう そう
        こう なぜ なに 何 誰 私 僕 彼 彼女 わたし あなた たち こと もの ため よう とき ところ わけ はず
        ほう から まで より など だけ しか ほど くらい ぐらい ばかり でも では には とは への との での
        にも とも ので のに のは のが のか かも けど けれど ながら たり だり って という といった として
        について によって により による において における に対して にとって そして しかし また または
        および ただ ただし さらに だから なので です でした でし でしょう ます ました まし ません ませ
        しょう だった だっ だろう である あっ あり ある いる いた いて いま てい てる する した して しま
        され させ せる れる れた れて られ られる なる なり なっ なら ない なく なか なかっ たい たら
        った っ おり でき できる くる いう ください しまう とても もう まだ よく すぐ もっと ちょっと 的""",
}
