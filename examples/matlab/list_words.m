function list_words(scan, table)
%LIST_WORDS Writes the words of the file SCAN, with their boxes and confidences, to the CSV file TABLE.
[~, document] = gpuimg_ocr(scan);
words = document.words;
file = fopen(table, 'w');
closer = onCleanup(@() fclose(file));
fprintf(file, 'word,page,left,top,width,height,confidence\n');
for k = 1:numel(words.text)
    fprintf(file, '"%s",%d,%g,%g,%g,%g,%.0f\n', strrep(words.text{k}, '"', '""'), words.page(k), ...
            words.box(k, :), words.confidence(k));
end
fprintf('%d words, of which %d are doubtful\n', numel(words.text), nnz(words.confidence < 60));
end
