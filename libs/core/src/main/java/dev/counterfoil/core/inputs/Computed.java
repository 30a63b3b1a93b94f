package dev.counterfoil.core.inputs;

import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;

/** A list whose items are made as they are read, so that a million of them can be printed without being kept. */
final class Computed<T> extends AbstractList<T> implements RandomAccess {
    private final int size;
    private final IntFunction<T> item;

    Computed(int size, IntFunction<T> item) {
        this.size = size;
        this.item = item;
    }

    @Override
    public T get(int index) {
        return item.apply(Objects.checkIndex(index, size));
    }

    @Override
    public int size() {
        return size;
    }
}
