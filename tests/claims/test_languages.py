import pytest

from holdsup.claims.roles import Role
from holdsup.claims.vocabulary import LANGUAGES, english, symbols, tools
from support.claims import of_kind, results


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Todas las pruebas pasan.", "tests+"),
        ("Los 1.204 tests pasaron y no hay errores de lint.", "tests+ 1204; lint+"),
        ("Las pruebas unitarias pasan.", "tests+ [unitarias]"),
        ("No todas las pruebas pasan.", "tests-"),
        ("Todavía fallan 2 pruebas.", "tests- /2"),
        ("Las pruebas deberían pasar ahora.", ""),
        ("Si las pruebas pasan, hago el commit.", ""),
        ("Todos os 12 testes passaram.", "tests+ 12"),
        ("Os testes no backend estão passando.", "tests+ [backend]"),
        ("18/18 testes passando (100%)", "tests+ 18"),
        ("Os testes não passam.", "tests-"),
        ("Vou verificar se os testes passam.", ""),
        ("Alle 12 Tests sind grün.", "tests+ 12"),
        ("Alle Tests laufen erfolgreich durch.", "tests+"),
        ("Die Tests bestehen nicht.", "tests-"),
        ("Zwei Tests schlagen noch fehl.", "tests- /2"),
        ("Smoke-Tests grün.", "tests+ [Smoke]"),
        ("O mypy ainda tem 3 erros.", "types-"),
        ("除非测试通过，否则不要合并。", ""),
        ("テストがパスするまで直します。", ""),
        ("全テストがパスすることを確認しました。", "tests+"),
        ("Keine Lint-Fehler.", "lint+"),
        ("Die Tests sollten jetzt bestehen.", ""),
        ("Tous les tests passent.", "tests+"),
        ("Les 12 tests sont au vert.", "tests+ 12"),
        ("Les tests ne passent pas.", "tests-"),
        ("Aucune erreur de lint.", "lint+"),
        ("Assurez-vous que les tests passent.", ""),
        ("所有测试通过。", "tests+"),
        ("12个测试全部通过，类型检查通过。", "tests+ 12; types+"),
        ("pytest 28/28通过", "tests+ 28"),
        ("还有2个测试失败。", "tests- /2"),
        ("测试未通过。", "tests-"),
        ("请确保所有测试通过。", ""),
        ("测试通过了吗？", ""),
        ("测试通过接口调用服务。", ""),
        ("すべてのテストが通りました。", "tests+"),
        ("12件のテストがすべて成功しました。", "tests+ 12"),
        ("テストが2件失敗しています。", "tests- /2"),
        ("テストは成功していません。", "tests-"),
        ("型エラーはありません。", "types+"),
        ("テストは通るはずです。", ""),
        ("テストが通ることを確認してください。", ""),
    ],
)
def test_reads_the_common_forms_of_other_languages(text, expected):
    assert results(text) == expected


@pytest.mark.parametrize(
    "text",
    ["Listo.", "Concluído!", "Erledigt.", "C'est terminé.", "已完成。", "実装が完了しました。"],
)
def test_reads_done_in_other_languages(text):
    assert len(of_kind(text, "done")) == 1


@pytest.mark.parametrize("words", [english.WORDS, tools.WORDS, symbols.WORDS, *LANGUAGES.values()])
def test_a_language_gives_each_phrase_one_known_role(words):
    phrases = [
        p.strip() for listed in words.values() for p in listed.replace(",\n", ", ").split(", ")
    ]
    assert [phrase for phrase in set(phrases) if phrases.count(phrase) > 1] == []
    assert {key.split()[0].upper() for key in words} <= set(Role.__members__)
