(dictionary_literal (dictionary_pair . (_) @key . (_) @value .)) @map
